#include <gmock/gmock.h>
#include <sys/stat.h>

#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

#include "loader/image.hpp"
#include "source/drivers.hpp"

namespace sluice::source {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string bytes_of(const fs::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

fs::path new_folder() {
  std::string path = fs::temp_directory_path() / "sluice drivers XXXXXX";
  return mkdtemp(path.data());
}

class Loading : public testing::Test {
 protected:
  ~Loading() override {
    fs::remove_all(bundled);
    fs::remove_all(folder);
    unsetenv("ODDITY");
  }

  /// In place, as `cp` does.
  void write(const char* name, const std::string& bytes) { std::ofstream(folder / name) << bytes; }

  void expect_skipped(const char* name, const std::string& cause) {
    drivers.all();
    EXPECT_THAT(drivers.faults(), ElementsAre(AllOf(HasSubstr(folder / name), HasSubstr(cause))));
  }

  const fs::path bundled = new_folder(), folder = new_folder();
  const std::string example = bytes_of(EXAMPLE), odd = bytes_of(ODD);
  Drivers drivers{{bundled, folder}};
};

TEST_F(Loading, SkipsWhatIsNoLibrary) {
  write("a.so", "INPUT(libsomething.so.1)");
  expect_skipped("a.so", "not a shared library");
  fs::remove(folder / "a.so");
  ASSERT_EQ(mkfifo((folder / "a.so").c_str(), 0600), 0);
  expect_skipped("a.so", "not a file");
  fs::remove(folder / "a.so");
  fs::create_symlink("gone", folder / "a.so");
  expect_skipped("a.so", "No such file");
}

TEST_F(Loading, SkipsALibraryThatIsNoDriver) {
  write("a.so", bytes_of(CLIENT));
  expect_skipped("a.so", "does not export sluice_driver_entry");
}

TEST_F(Loading, SkipsALibraryForAnotherProcessor) {
  std::string foreign = example;
  foreign[18] ^= 1;  // e_machine
  write("a.so", foreign);
  expect_skipped("a.so", "another kind of processor");
}

TEST_F(Loading, SkipsAFileUntilItsLastByteIsCopied) {
  for (std::size_t size = 0; size < example.size(); size += 1 + size / 8) {
    write("a.so", example.substr(0, size));
    expect_skipped("a.so", "cut short");
  }
  write("a.so", example.substr(0, example.size() - 1));
  expect_skipped("a.so", "cut short");
  write("a.so", example);
  EXPECT_NE(drivers.find("tsv"), nullptr);
  EXPECT_THAT(drivers.faults(), IsEmpty());
}

TEST_F(Loading, SkipsAFileThatHasItsLengthBeforeItsBytes) {
  write("a.so", example.substr(0, 4096) + std::string(example.size() - 4096, '\0'));
  expect_skipped("a.so", "its end is blank");
}

TEST_F(Loading, ReadsNothingOutsideAFileWithDamagedHeaders) {
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    std::string damaged = example;
    for (int i = 0; i < 4; ++i) damaged[4 + random() % 200] = static_cast<char>(random());
    write("a.so", damaged);
    try {
      EXPECT_EQ(sdk::read_image(folder / "a.so"), damaged);
    } catch (const std::runtime_error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST_F(Loading, NamesAMissingDependencyAndFindsOneBesideTheDriver) {
  // Other tests leave libclient loaded.
  std::string needy = bytes_of(NEEDY);
  write("a.so", needy.replace(needy.find("libclient"), 9, "libabsent"));
  expect_skipped("a.so", "cannot be loaded: libabsent.so.1: cannot open");
  write("libabsent.so.1", bytes_of(CLIENT));
  fs::last_write_time(folder / "a.so", fs::file_time_type::clock::now());
  EXPECT_NE(drivers.find("odd"), nullptr);
}

TEST_F(Loading, SkipsABadTableAndLoadsItsReplacement) {
  write("a.so", example);
  write("libclient.so.1", bytes_of(CLIENT));
  const std::pair<const char*, std::string> cases[] = {
      {"null", "returned NULL"},
      {"version 2", "for ABI version 2, and this is version 1"},
      {"no fetch", "lacks `fetch`"},
      {"only begin", "only some of `begin`"},
      {"capitals", "'Odd' is not of lower-case letters"},
      {"taken", "the scheme 'tsv' is taken by " + (folder / "a.so").string()},
  };
  // The first is loaded from a copy, and the second in its place.
  for (std::string bytes : {odd, bytes_of(NEEDY)}) {
    for (const auto& [oddity, cause] : cases) {
      setenv("ODDITY", oddity, 1);
      write("b.so", bytes += ' ');
      expect_skipped("b.so", cause);
    }
  }
  write("b.so", odd);
  unsetenv("ODDITY");
  EXPECT_THAT(drivers.schemes(), ElementsAre("odd", "tsv"));
}

TEST_F(Loading, TakesWhatAnOlderTableLacksForNull) {
  setenv("ODDITY", "shorter", 1);
  write("a.so", odd);
  ASSERT_NE(drivers.find("odd"), nullptr);
  EXPECT_EQ(drivers.find("odd")->table.begin, nullptr);
}

TEST_F(Loading, IgnoresWhatANewerTableAdds) {
  setenv("ODDITY", "longer", 1);
  write("a.so", odd);
  EXPECT_NE(drivers.find("odd"), nullptr);
}

TEST_F(Loading, KeepsADriverWhoseFileIsWrittenOver) {
  write("a.so", example);
  const Driver* driver = drivers.find("tsv");
  ASSERT_NE(driver, nullptr);
  write("a.so", "");
  EXPECT_STREQ(driver->table.name, "Tab-separated values");
}

TEST_F(Loading, PrefersABundledDriverAndLoadsItInPlace) {
  write("a.so", example);
  fs::copy(EXAMPLE, bundled / "z.so");
  expect_skipped("a.so", "is taken by " + (bundled / "z.so").string());
  EXPECT_THAT(bytes_of("/proc/self/maps"), HasSubstr(bundled / "z.so"));
}

TEST_F(Loading, ReportsAFolderForAsLongAsItCannotBeRead) {
  Drivers later({folder / "later"});
  EXPECT_THAT(later.all(), IsEmpty());
  EXPECT_THAT(later.faults(), ElementsAre(AllOf(HasSubstr(folder / "later"), HasSubstr("No such file"))));
  fs::create_directory(folder / "later");
  write("later/a.so", example);
  EXPECT_NE(later.find("tsv"), nullptr);
  EXPECT_THAT(later.faults(), IsEmpty());
}

}  // namespace
}  // namespace sluice::source
