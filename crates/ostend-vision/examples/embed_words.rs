//! Writes the embeddings of the bundled phrases to the file that is named.

use ostend_base::Control;
use ostend_vision::sight::{Sight, everyday_phrases};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out = std::env::args_os().nth(1).ok_or("name the file to write")?;
    let phrases: Vec<&str> = everyday_phrases().collect();
    let directions = Sight::default().embed(&phrases, &Control::new())?;
    Ok(ostend_scene::write_atomic(out, directions.bytes())?)
}
