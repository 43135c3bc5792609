description: OpenACC directives in C, C++ and Fortran sources
languages: [c, c++, fortran]
openacc: true
default-uniform-block: false
