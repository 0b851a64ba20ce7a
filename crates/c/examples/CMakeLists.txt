cmake_minimum_required(VERSION 3.16)
project(batch CXX)

find_package(roadseal 0.1 REQUIRED)

add_executable(batch batch.cpp)
target_compile_features(batch PRIVATE cxx_std_17)
target_link_libraries(batch PRIVATE roadseal::static)
