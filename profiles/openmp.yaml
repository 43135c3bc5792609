description: OpenMP directives in C, C++ and Fortran sources
languages: [c, c++, fortran]
openmp: true
default-uniform-block: false
