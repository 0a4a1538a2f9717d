#include "mybatis/render_command.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "base/error.hpp"
#include "base/text.hpp"
#include "mybatis/descriptor.hpp"
#include "mybatis/notes.hpp"

namespace sluice::mybatis {
namespace {

constexpr std::array inherited_variables{"PATH", "HOME", "JAVA_HOME", "TMPDIR", "TZ"};
constexpr std::size_t kept_error_bytes = 1000;

[[noreturn]] void command_failed(std::string_view how) {
  throw Error(ErrorCode::external_render_failed, fmt::format("The workspace's render_command {}.", how));
}

[[noreturn]] void launch_failed(int cause) {
  command_failed("could not be started: " + std::generic_category().message(cause));
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) launch_failed(errno);
    reading = Descriptor(ends[0]);
    writing = Descriptor(ends[1]);
  }

  /// Takes what is there, and keeps it while `text` is no longer than `limit`.
  void drain(std::size_t limit) {
    std::array<char, 65536> buffer;
    const ssize_t count = read(reading.get(), buffer.data(), buffer.size());
    if (count <= 0) reading = Descriptor();
    if (count > 0 && text.size() <= limit) text.append(buffer.data(), static_cast<std::size_t>(count));
  }

  Descriptor reading, writing;
  std::string text;
};

class ProcessGroup {
 public:
  ProcessGroup(std::vector<std::string> command, const std::filesystem::path& folder, Pipe& out,
               Pipe& errors) {
    std::vector<std::string> environment{"LANG=C.UTF-8"};
    for (const char* name : inherited_variables) {
      if (const char* value = std::getenv(name)) environment.push_back(fmt::format("{}={}", name, value));
    }
    const std::vector<char*> arguments = pointers_to(command), variables = pointers_to(environment);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, out.writing.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, errors.writing.get(), STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    posix_spawn_file_actions_addchdir_np(&files, folder.c_str());

    posix_spawnattr_t options;
    posix_spawnattr_init(&options);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&options, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&options, &signals);
    posix_spawnattr_setflags(&options,
                             POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    const int fault =
        posix_spawnp(&leader_, arguments[0], &files, &options, arguments.data(), variables.data());
    posix_spawnattr_destroy(&options);
    posix_spawn_file_actions_destroy(&files);
    if (fault != 0) launch_failed(fault);
    out.writing = Descriptor();
    errors.writing = Descriptor();
  }

  ProcessGroup(const ProcessGroup&) = delete;

  ~ProcessGroup() {
    kill(-leader_, SIGKILL);
    kill(leader_, SIGKILL);  // It may have left its group.
    waitpid(leader_, nullptr, 0);
  }

  /// `si_pid` is 0 while the leader runs. It is not reaped, so that its number stays that of this group.
  siginfo_t state() const {
    siginfo_t found{};
    waitid(P_PID, static_cast<id_t>(leader_), &found, WEXITED | WNOHANG | WNOWAIT);
    return found;
  }

 private:
  pid_t leader_ = 0;
};

}  // namespace

std::string run_render_command(const config::WorkspaceSettings& settings, std::vector<std::string> arguments,
                               const std::stop_token& stop) {
  const auto deadline = std::chrono::steady_clock::now() + settings.render_timeout;
  arguments.insert(arguments.begin(), settings.render_command.begin(), settings.render_command.end());
  Pipe out, errors;
  const ProcessGroup group(std::move(arguments), settings.base_dir, out, errors);

  siginfo_t end{};
  for (bool more = true; more || end.si_pid == 0;) {
    if (stop.stop_requested()) throw Error(ErrorCode::cancelled, "The call was cancelled.");
    if (std::chrono::steady_clock::now() > deadline) {
      command_failed(fmt::format("timed out after {} ms (render_timeout), and was stopped",
                                 settings.render_timeout.count()));
    }
    end = group.state();
    std::array<pollfd, 2> waiting{{{out.reading.get(), POLLIN, 0}, {errors.reading.get(), POLLIN, 0}}};
    more = poll(waiting.data(), waiting.size(), end.si_pid != 0 ? 0 : out.reading ? 20 : 1) > 0;
    if (waiting[0].revents != 0) out.drain(settings.render_max_bytes);
    if (waiting[1].revents != 0) errors.drain(kept_error_bytes);
    if (out.text.size() > settings.render_max_bytes) {
      command_failed(fmt::format("printed more than {} bytes (render_max_bytes), and was stopped",
                                 settings.render_max_bytes));
    }
  }
  const std::string complaint =
      trim(errors.text).empty() ? "" : ": " + excerpt(trim(errors.text), kept_error_bytes);
  if (end.si_code != CLD_EXITED)
    command_failed(fmt::format("was ended by signal {}{}", end.si_status, complaint));
  if (end.si_status != 0) command_failed(fmt::format("exited with status {}{}", end.si_status, complaint));
  if (trim(out.text).empty()) command_failed("printed nothing" + complaint);
  return std::string(trim(out.text));
}

}  // namespace sluice::mybatis
