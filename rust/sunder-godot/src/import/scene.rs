//! A file's groups and parts as nodes.

use godot::classes::PackedScene;
use godot::prelude::*;
use sunder_core::vox::{Assembly, Member};
use sunder_core::{Map, Set};

use super::options::Options;
use crate::convert::ToEngine;
use crate::nodes::DestructibleVoxel;

/// Siblings of one name get numbers, as in the editor, so that their paths are the same at each import.
fn unique_names(members: &[Member]) -> Vec<String> {
    let plain = |member: &Member| match member.name.trim() {
        "" if member.model.is_some() => "Part".into(),
        "" => "Group".into(),
        name => GString::from(name).validate_node_name().to_string(),
    };
    let authored: Set<_> = members.iter().map(|member| (member.parent, plain(member))).collect();
    let (mut counts, mut numbered) = (Map::<_, usize>::default(), Set::default());
    let unique = |member: &Member| {
        let name = plain(member);
        let count = counts.entry((member.parent, name.clone())).or_default();
        loop {
            *count += 1;
            let next = (member.parent, format!("{name}{count}"));
            if *count == 1 {
                return name;
            } else if !authored.contains(&next) && numbered.insert(next.clone()) {
                return next.1;
            }
        }
    };
    members.iter().map(unique).collect()
}

pub fn packed(assembly: Assembly, name: &GString, options: &Options) -> Gd<PackedScene> {
    let models = assembly.models.into_iter().enumerate().map(|(number, model)| {
        let mut model = options.resource_of(model);
        // With the same id at each import, the editor updates the model that open scenes hold.
        model.set_scene_unique_id(&format!("Model_{number}"));
        model
    });
    let (models, mut root, mut nodes) =
        (Vec::from_iter(models), Node3D::new_alloc(), Vec::<Gd<Node3D>>::new());
    root.set_name(&name.to_pascal_case());
    for (member, name) in assembly.members.iter().zip(unique_names(&assembly.members)) {
        let mut node = member.model.map_or_else(Node3D::new_alloc, |model| {
            let mut body = DestructibleVoxel::new_alloc();
            body.bind_mut().set_model(Some(models[model].clone()));
            body.upcast()
        });
        let pose = member.pose.engine();
        node.set_name(&name);
        node.set_transform(Transform3D::new(pose.basis, pose.origin * options.voxel_size));
        member.parent.map_or(&mut root, |parent| &mut nodes[parent]).add_child(&node);
        node.set_owner(&root);
        nodes.push(node);
    }
    let mut scene = PackedScene::new_gd();
    scene.pack(&root);
    root.free();
    scene
}
