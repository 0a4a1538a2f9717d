#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace sluice::config {

/// Up to `limit` bytes from the start of a file. The BadSettings it throws gives the cause but not the path.
std::string read_bytes(const std::filesystem::path& file, std::size_t limit);

/// UTF-8 with `\n` line ends, from UTF-8 or UTF-16 with a byte-order mark, or from UTF-8 or Latin-1 without.
std::string decode_text(std::string_view bytes);

/// The decoded text of a file of at most 1 MiB. Throws as `read_bytes` does.
std::string read_text(const std::filesystem::path& file);

/// Appends UTF-16 text as UTF-8. Throws BadSettings at half a surrogate pair.
void append_utf16(std::string& out, std::u16string_view text);

/// The absolute folder that holds `file`. A link is not followed: its own neighbours count.
std::filesystem::path folder_of(const std::filesystem::path& file);

/// `path` as seen from `folder`; empty if `path` is.
std::filesystem::path resolve(const std::filesystem::path& folder, std::string_view path);

/// As `read_text`, without the line ends at the end.
std::string read_password(const std::filesystem::path& file);

}  // namespace sluice::config
