cmake_minimum_required(VERSION 3.20)
project(squares C)

add_library(fill STATIC fill.c)
add_library(sum SHARED sum.c)
add_executable(squares squares.c)
target_link_libraries(squares fill sum)
