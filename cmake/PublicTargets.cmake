# What a game's project sees, under the same names whether Reprise is installed or fetched.

foreach(name sdk kit client)
  add_library(Reprise::${name} ALIAS reprise_${name})
  set_target_properties(reprise_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()
add_executable(Reprise::reprise ALIAS reprise)
add_executable(Reprise::server ALIAS reprise-server)
set_target_properties(reprise-server PROPERTIES EXPORT_NAME server)
set_property(GLOBAL PROPERTY REPRISE_SDK_INCLUDE ${PROJECT_SOURCE_DIR}/common/include)
set_property(GLOBAL PROPERTY REPRISE_PAGE_SHELL ${PROJECT_BINARY_DIR}/web/standalone.html)
set_property(GLOBAL PROPERTY REPRISE_VERSION ${PROJECT_VERSION})

# The kit is part of each game's rules.
reprise_arithmetic_flags(arithmetic)
target_compile_options(reprise_kit PRIVATE ${arithmetic})
set_target_properties(reprise_kit PROPERTIES C_VISIBILITY_PRESET hidden)
