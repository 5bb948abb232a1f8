# Runs a toolchain file's preflight and nothing else, which leaves its choices in the cache.
cmake_minimum_required(VERSION 3.18)
project(choices NONE)
