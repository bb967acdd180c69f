//! Prints the CPU seconds that one model takes for a photo, for `scripts/transformers_reference.py`. The first photo
//! loads the model, and does not count.

use std::path::Path;

use cpu_time::ProcessTime;
use ostend_base::{Control, Result};
use ostend_vision::sight::{Checkpoints, Sight};
use ostend_vision::{Batch, Extractor, Input};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [family, first, rest @ ..] = &arguments[..] else {
        return Err("usage: sight_speed FAMILY PHOTO PHOTO...".into());
    };
    let (sight, control) = (Sight::new(Checkpoints::default(), None), Control::new());
    let see = |photo: &String| -> Result<()> {
        let photos = [Input::File(Path::new(photo))];
        match family.as_str() {
            "siglip" => sight.each(&photos, &control, &|_, it| it.gist().map(drop))?.remove(0),
            "dinov2" => sight.each(&photos, &control, &|_, it| it.look().map(drop))?.remove(0),
            _ => Batch::default().extract(&Extractor::photos(&["thing".into()], &sight), &photos).map(drop),
        }
    };
    see(first)?;
    let start = ProcessTime::now();
    rest.iter().try_for_each(see)?;
    println!("{}", start.elapsed().as_secs_f64() / rest.len() as f64);
    Ok(())
}
