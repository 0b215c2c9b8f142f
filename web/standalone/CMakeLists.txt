# The shell is the page that plays from a local folder, short of what it plays. rp_standalone_page()
# and PlayPage.cmake append that.

# A browser loads no module from a file, so an import map gives each as a data: URL.
reprise_web_modules(modules standalone-page.js takeover.js clip.js score-graph.js)
set(imports "{}")
foreach(module IN LISTS modules)
  file(READ ${WEB}/js/${module} source)
  string(REPLACE "from \"./" "from \"" source "${source}")
  string(REPLACE "import(\"./" "import(\"" source "${source}")
  foreach(character "%" "#" "\"" "<" "\\" "\n")
    string(HEX "${character}" code)
    string(REPLACE "${character}" "%${code}" source "${source}")
  endforeach()
  string(JSON imports SET "${imports}" ${module} "\"data:text/javascript,${source}\"")
endforeach()
set(scripts "<script type=\"importmap\">{\"imports\": ${imports}}</script>")

reprise_web_styles(rules base player panel play study)
set(styles "<style>${rules}</style>")
reprise_web_read(match match)
reprise_web_read(play play)
set(shell ${PROJECT_BINARY_DIR}/web/standalone.html)
reprise_web_fill(shell.html ${shell})

reprise_folder(standalone USES reprise_core PACKAGES libsodium)
reprise_embed(reprise_standalone shell rp_shells ${shell} ${site_module})
add_dependencies(reprise_standalone reprise_site_module)
