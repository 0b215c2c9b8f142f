# The toolchain for Linux: this system's own.

set(CMAKE_C_COMPILER gcc)
