# The pages and the WebAssembly entry points.
