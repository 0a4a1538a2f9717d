#include "app/export_files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "base/utc.hpp"
#include "state/store.hpp"
#include "writes/wording.hpp"

namespace sluice::app {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::hours export_file_lifetime{24};

Error cannot_write(std::string_view place) {
  return {ErrorCode::query_failed, fmt::format("The export cannot be written to {}: {}.", place,
                                               std::generic_category().message(errno))};
}

/// Writes to a descriptor that it does not own.
class DescriptorSink : public tools::Sink {
 public:
  DescriptorSink(int descriptor, std::string place) : descriptor_(descriptor), place_(std::move(place)) {
    struct stat status {};
    may_block_ = fstat(descriptor, &status) != 0 || S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) ||
                 isatty(descriptor);
  }

  bool write(std::string piece, const std::stop_token& stop) override {
    constexpr int milliseconds_between_looks = 100;
    for (std::string_view rest = piece; !rest.empty();) {
      if (stop.stop_requested()) return false;
      // A pipe that is ready takes PIPE_BUF bytes without blocking, so a reader that stalls cannot hold us.
      pollfd ready{descriptor_, POLLOUT, 0};
      if (may_block_ && poll(&ready, 1, milliseconds_between_looks) <= 0) continue;
      const ssize_t written = ::write(
          descriptor_, rest.data(), may_block_ ? std::min<std::size_t>(rest.size(), PIPE_BUF) : rest.size());
      if (written >= 0) {
        rest.remove_prefix(static_cast<std::size_t>(written));
      } else if (errno == EPIPE || errno == ECONNRESET) {
        reader_left_ = true;
        return false;
      } else if (errno != EINTR && errno != EAGAIN) {
        throw cannot_write(place_);
      }
    }
    return true;
  }

  bool reader_left() const { return reader_left_; }

 protected:
  const int descriptor_;
  const std::string place_;

 private:
  bool may_block_;
  std::atomic<bool> reader_left_ = false;
};

class StandardOutput final : public DescriptorSink {
 public:
  StandardOutput() : DescriptorSink(STDOUT_FILENO, "standard output") {}

  void show_progress(std::uint64_t rows, std::uint64_t bytes) override {
    // Rows that go to the terminal are their own progress.
    if (!isatty(STDERR_FILENO) || isatty(STDOUT_FILENO)) return;
    const std::chrono::duration<double> elapsed = source::Clock::now() - began_;
    fmt::print(stderr, "\r{}, {:.1f} MiB, {:.0f} s\x1b[K", counted(rows, "row"),
               static_cast<double>(bytes) / (1 << 20), elapsed.count());
    shown_ = true;
  }

  void erase_progress() const {
    if (shown_) std::fputs("\r\x1b[K", stderr);
  }

 private:
  const source::Time began_ = source::Clock::now();
  bool shown_ = false;
};

/// It has its name only once it is complete.
class ExportFile final : public DescriptorSink {
 public:
  explicit ExportFile(const fs::path& path) : DescriptorSink(create(partial(path)), path.native()) {}
  ExportFile(const ExportFile&) = delete;
  ExportFile& operator=(const ExportFile&) = delete;
  ~ExportFile() override { close(descriptor_); }

  void complete() const {
    if (fsync(descriptor_) != 0 || std::rename(partial(place_).c_str(), place_.c_str()) != 0)
      throw cannot_write(place_);
  }

  void discard() const { unlink(partial(place_).c_str()); }

 private:
  static std::string partial(const std::string& path) { return path + ".part"; }

  static int create(const std::string& path) {
    const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0) throw cannot_write(path);
    return descriptor;
  }
};

/// Another process may be at the same, so a file that has gone is no fault.
void remove_old_exports(const fs::path& folder) {
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.last_write_time(gone) < fs::file_time_type::clock::now() - export_file_lifetime)
      fs::remove(entry, gone);
  }
}

class StandardOutputOutlet final : public tools::Outlet {
 public:
  explicit StandardOutputOutlet(std::stop_token stop) : stop_(std::move(stop)) {}

  tools::Answer deliver(tools::Call& call, const tools::Export& request) override {
    const auto output = std::make_shared<StandardOutput>();
    try {
      tools::Answer answer = tools::stream_export(call, request, output, stop_);
      output->erase_progress();
      if (isatty(STDERR_FILENO))
        answer.notes.insert(answer.notes.begin(), fmt::format("Exported {}.", counted(*answer.rows, "row")));
      return answer;
    } catch (const Error&) {
      output->erase_progress();
      if (!output->reader_left()) throw;
      // As with `| head`, the reader has all that it wants.
      call.entry.outcome = name_of(ErrorCode::cancelled);
      return {};
    }
  }

 private:
  const std::stop_token stop_;
};

class FileOutlet final : public tools::Outlet {
 public:
  explicit FileOutlet(std::stop_token stop) : stop_(std::move(stop)) {}

  tools::Answer deliver(tools::Call& call, const tools::Export& request) override {
    const fs::path folder = call.services().store.folder() / "exports";
    if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) throw cannot_write(folder.native());
    remove_old_exports(folder);
    const std::string day = utc_text(call.entry.time).substr(0, std::string_view("2025-03-09").size());
    const fs::path path = folder / fmt::format("{}-{}-{}.{}", request.database.settings().name, day,
                                               crypto::hex(crypto::random_bytes(4)), request.extension());
    const auto file = std::make_shared<ExportFile>(path);
    try {
      tools::Answer answer = tools::stream_export(call, request, file, stop_);
      file->complete();
      answer.data = JsonText::of(path.native());
      answer.notes.insert(answer.notes.begin(), fmt::format("The file holds {}, and is kept for a day.",
                                                            counted(*answer.rows, "row")));
      return answer;
    } catch (...) {
      file->discard();
      throw;
    }
  }

 private:
  const std::stop_token stop_;
};

}  // namespace

std::shared_ptr<tools::Outlet> standard_output_outlet(std::stop_token stop) {
  return std::make_shared<StandardOutputOutlet>(std::move(stop));
}

std::shared_ptr<tools::Outlet> file_outlet(std::stop_token stop) {
  return std::make_shared<FileOutlet>(std::move(stop));
}

}  // namespace sluice::app
