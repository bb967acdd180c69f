//! A bundled extractor that speaks as a world's task files do.

use std::sync::Arc;

use ostend_core::perception::{Decoder, Features, Stage};
use ostend_core::{Extractor, Result};
use ostend_scene::{Kind, Scene, Schema};

use crate::generate::World;

/// The extractor with the world's names for its ordered values, rank for rank: RelKP's `medium` is `large` to `shapes`.
pub(super) fn renamed(extractor: Extractor, world: World) -> Extractor {
    let (decoder, theirs) = (extractor.decoder().clone(), world.schema().schema);
    let mut schema = decoder.schema();
    for attribute in schema.attributes.iter_mut().filter(|it| it.kind == Kind::Ordered) {
        let names = theirs.attribute(&attribute.name).into_iter().flat_map(|it| &it.values);
        attribute.values.iter_mut().zip(names).for_each(|(value, name)| value.clone_from(name));
    }
    if schema == decoder.schema() {
        return extractor;
    }
    Extractor::from_stages(extractor.encoder().clone(), Arc::new(Renamed { decoder, schema }))
}

struct Renamed {
    decoder: Arc<dyn Decoder>,
    schema: Schema,
}

impl Decoder for Renamed {
    fn stage(&self) -> Stage {
        self.decoder.stage()
    }

    fn decode(&self, features: &Features) -> Result<Scene> {
        self.decoder.decode(features)
    }

    fn schema(&self) -> Schema {
        self.schema.clone()
    }

    fn threshold(&self) -> f32 {
        self.decoder.threshold()
    }
}
