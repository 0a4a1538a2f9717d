#include "loader/image.hpp"

#include <link.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>
#include <string_view>

extern "C" const ElfW(Ehdr) __ehdr_start;  // The program's own header, from the linker.

namespace sluice::sdk {
namespace {

void require_bytes(std::string_view image, std::uint64_t offset, std::uint64_t size) {
  if (offset > image.size() || size > image.size() - offset) {
    throw std::runtime_error("it is cut short, and may still be being copied");
  }
}

template <typename Header>
Header header_at(std::string_view image, std::uint64_t table, std::uint64_t index = 0) {
  require_bytes(image, table, (index + 1) * sizeof(Header));
  Header header;
  std::memcpy(&header, image.data() + table + index * sizeof header, sizeof header);
  return header;
}

void require_whole(std::string_view image) {
  const auto file = header_at<ElfW(Ehdr)>(image, 0);
  if (file.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS] || file.e_machine != __ehdr_start.e_machine) {
    throw std::runtime_error("it is built for another kind of processor");
  }
  for (unsigned index = 0; index < file.e_phnum; ++index) {
    const auto segment = header_at<ElfW(Phdr)>(image, file.e_phoff, index);
    require_bytes(image, segment.p_offset, segment.p_filesz);
  }
  // The table of sections comes last. It is still zeros if the copier sets the length first.
  if (file.e_shnum > 1 && header_at<ElfW(Shdr)>(image, file.e_shoff, file.e_shnum - 1).sh_type == SHT_NULL) {
    throw std::runtime_error("its end is blank, and it may still be being copied");
  }
}

}  // namespace

std::string read_image(const std::filesystem::path& file) {
  std::error_code fault;
  const bool is_file = std::filesystem::is_regular_file(file, fault);
  if (fault) throw std::runtime_error("it cannot be read: " + fault.message());
  if (!is_file) throw std::runtime_error("it is not a file");
  std::ifstream input(file, std::ios::binary);
  if (!input) throw std::runtime_error("it cannot be read: " + std::generic_category().message(errno));

  std::string magic(SELFMAG, '\0');
  magic.resize(static_cast<std::size_t>(input.read(magic.data(), SELFMAG).gcount()));
  if (!std::string_view(ELFMAG).starts_with(magic)) throw std::runtime_error("it is not a shared library");
  std::ostringstream bytes;
  bytes << magic << input.rdbuf();
  std::string image = std::move(bytes).str();
  require_whole(image);
  return image;
}

}  // namespace sluice::sdk
