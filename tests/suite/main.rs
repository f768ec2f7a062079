//! The crate's promises, on a real adapter. `WGPU_BACKEND` picks the backend. The folders are those of `src`.

mod bloom {
    mod bad_input;
    mod composites;
    mod controls;
    mod kernels;
    mod porting;
    mod prefilter;
}
mod camera {
    mod exposure;
    mod lens;
    mod lens_flare;
    mod local_exposure;
    mod starburst;
}
mod chain {
    mod compiling;
    mod draws;
    mod editing;
    mod entry_points;
    mod flight;
    mod fusing;
    mod moments;
    mod multisampling;
    mod order;
    mod pops;
    mod specialising;
    mod switches;
    mod transparency;
}
mod color {
    mod curves;
    mod formats;
    mod grading;
    mod table_files;
}
mod depth {
    mod depth_of_field;
    mod distances;
    mod focus;
    mod lens_edges;
    mod motion_blur;
    mod trails;
}
mod effect {
    mod continuity;
    mod custom;
    mod every_effect;
    mod own_effect;
    mod textures;
}
mod gpu {
    mod cost;
    mod errors;
    mod layers;
}
mod layout;
mod lighting;
mod look {
    mod blend;
    mod in_a_game;
    mod options;
    mod ready_made;
    mod stored;
    mod typed;
}
mod manual;
mod screen {
    mod crt;
    mod display;
    mod edges;
    mod finishing;
    mod scaling;
}
mod support;
mod wgsl {
    mod checking;
    mod portability;
    mod prelude;
}
