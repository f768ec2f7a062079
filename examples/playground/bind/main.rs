//! Makes a WebAssembly file into a module that a page can import.

fn main() -> anyhow::Result<()> {
    let [_, wasm, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        anyhow::bail!("usage: bind FILE.wasm FOLDER");
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    // Function names are a fifth of the download.
    bindgen.remove_name_section(true).omit_default_module_path(false);
    bindgen.input_path(wasm).web(true)?.generate(folder)
}
