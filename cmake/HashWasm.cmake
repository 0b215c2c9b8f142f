# cmake -DWASM=path -DOUTPUT=file.c -P HashWasm.cmake
#
# Writes the source by which a game's native module names the WebAssembly that was built with it.

file(SHA256 "${WASM}" hash)
file(WRITE "${OUTPUT}" "// Generated.\n__attribute__((visibility(\"default\")))\n"
                       "const char rp_wasm_sha256[] = \"${hash}\";\n")
