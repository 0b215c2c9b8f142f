reprise_c_tests(USES reprise_kit)
