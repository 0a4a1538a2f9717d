#include "config/text_file.hpp"

#include <boost/locale/encoding_utf.hpp>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/utf8.hpp"
#include "config/settings.hpp"

namespace sluice::config {
namespace {

std::string to_utf8(std::string_view bytes) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  std::u16string units;
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    if (bytes.size() % 2 != 0) throw BadSettings("the file ends in the middle of a UTF-16 character");
    const std::size_t high = byte(0) == 0xff ? 1 : 0;
    for (std::size_t at = 2; at < bytes.size(); at += 2) {
      units += static_cast<char16_t>(byte(at + high) << 8 | byte(at + 1 - high));
    }
  } else {
    if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
    if (utf8::is_valid(bytes)) return std::string(bytes);
    for (std::size_t at = 0; at < bytes.size(); ++at) units += byte(at);
  }
  std::string text;
  append_utf16(text, units);
  return text;
}

}  // namespace

std::string read_bytes(const std::filesystem::path& file, std::size_t limit) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "rbe"), std::fclose);
  std::string bytes(limit, '\0');
  if (stream) bytes.resize(std::fread(bytes.data(), 1, limit, stream.get()));
  if (!stream || std::ferror(stream.get()) != 0) {
    throw BadSettings("cannot read the file: " + std::generic_category().message(errno));
  }
  return bytes;
}

std::string decode_text(std::string_view bytes) {
  std::string text;
  char last = 0;
  for (const char c : to_utf8(bytes)) {
    if (c == '\0')
      throw BadSettings("the file is not text, or is UTF-16 with no byte-order mark; save it as UTF-8");
    if (c != '\n' || last != '\r') text += c == '\r' ? '\n' : c;
    last = c;
  }
  return text;
}

std::string read_text(const std::filesystem::path& file) {
  constexpr std::size_t limit = std::size_t{1} << 20;
  const std::string bytes = read_bytes(file, limit + 1);
  if (bytes.size() > limit) throw BadSettings("the file is larger than 1 MiB");
  return decode_text(bytes);
}

void append_utf16(std::string& out, std::u16string_view text) {
  namespace conv = boost::locale::conv;
  try {
    out += conv::utf_to_utf<char>(text.data(), text.data() + text.size(), conv::stop);
  } catch (const conv::conversion_error&) {
    throw BadSettings("a UTF-16 character lacks half of its surrogate pair");
  }
}

std::filesystem::path folder_of(const std::filesystem::path& file) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(file).parent_path());
}

std::filesystem::path resolve(const std::filesystem::path& folder, std::string_view path) {
  return path.empty() ? std::filesystem::path() : (folder / path).lexically_normal();
}

std::string read_password(const std::filesystem::path& file) {
  std::string password = read_text(file);
  password.erase(password.find_last_not_of('\n') + 1);
  return password;
}

}  // namespace sluice::config
