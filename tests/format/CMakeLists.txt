reprise_c_tests()
