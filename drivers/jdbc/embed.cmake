# Writes the class files in FOLDER to OUTPUT, as the elements of an array of std::string_view.
file(GLOB classes ${FOLDER}/*.class)
foreach(class ${classes})
  file(READ ${class} digits HEX)
  file(SIZE ${class} size)
  string(REGEX REPLACE ".." "\\\\x\\0" bytes ${digits})
  string(APPEND elements "{\"${bytes}\", ${size}},\n")
endforeach()
file(WRITE ${OUTPUT} "${elements}")
