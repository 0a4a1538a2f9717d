cmake_minimum_required(VERSION 3.17)
project(SluiceTsv LANGUAGES C)

find_package(Sluice REQUIRED)
sluice_add_driver(tsv SOURCES tsv.c)
install(TARGETS tsv_driver DESTINATION "${Sluice_DRIVER_DIR}")
