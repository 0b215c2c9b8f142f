# guest/ is compiled into each sandboxed game's rules, and module/ into its native module.
reprise_folder(sandbox USES reprise_core)
