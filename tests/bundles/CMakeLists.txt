# These tests are `./dev test --bundles`, and no part of ctest.

foreach(game orbit ordinary runner1)
  reprise_portable_module(module ${game} windows)
  list(APPEND modules ${module})
endforeach()
add_custom_target(bundle_test_games DEPENDS ${modules})
# With all that an installation needs.
add_dependencies(bundle_test_games programs reprise_client)
