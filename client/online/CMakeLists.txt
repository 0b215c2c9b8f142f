# Browsers run the protocol too: web/online compiles this folder as WebAssembly.
reprise_folder(online USES reprise_net reprise_format)
