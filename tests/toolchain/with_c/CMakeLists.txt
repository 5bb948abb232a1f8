cmake_minimum_required(VERSION 3.18)
project(with_c C)
add_executable(program main.c)
