# reprise_add_game links these into each game's WebAssembly. They are compiled natively too, so
# that the warnings and clang-tidy cover them.
reprise_folder(wasm USES reprise_core)
