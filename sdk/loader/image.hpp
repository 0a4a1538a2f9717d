#pragma once

#include <filesystem>
#include <string>

namespace sluice::sdk {

/// The bytes of a whole shared library. Throws std::runtime_error for any other file: the dynamic loader
/// maps what the headers promise without looking, and dies of SIGBUS if it is not there.
std::string read_image(const std::filesystem::path& file);

}  // namespace sluice::sdk
