// sluice-driver-test: runs the checks in turn, and reports.
#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <map>
#include <random>
#include <system_error>

#include "options.hpp"
#include "secrets.hpp"
#include "worker.hpp"

namespace sluice::kit {
namespace {

volatile std::sig_atomic_t interrupted = 0;

class Report {
 public:
  explicit Report(const Options& options) : options_(options), secrets_(options) {}

  void add(std::string_view check, Verdict verdict) {
    constexpr std::array words = {"passed", "FAILED", "unsupported", "not tried"};
    const bool is_gap = verdict.outcome == Outcome::unsupported || verdict.outcome == Outcome::not_tried;
    if (is_gap && options_.strict && std::ranges::count(options_.except, check) == 0) gaps_.push_back(check);
    ++counts_[verdict.outcome];

    std::string remark = secrets_.hidden_in(std::move(verdict.remark));
    std::ranges::replace_if(
        remark, [](unsigned char c) { return c < ' '; }, ' ');
    fmt::print("{:<12} {:<{}}{}\n", words.at(static_cast<std::size_t>(verdict.outcome)), check,
               remark.empty() ? 0 : 18, remark);
    std::fflush(stdout);
  }

  /// Returns whether all is well.
  bool close(std::FILE* output) {
    std::string printed(std::size_t{64} << 10, '\0');
    std::rewind(output);
    printed.resize(std::fread(printed.data(), 1, printed.size(), output));
    // The cut could fall inside a password.
    if (!std::feof(output)) printed.resize(printed.rfind('\n') + 1);
    if (!printed.empty()) fmt::print("\nThe driver printed:\n{}\n", secrets_.hidden_in(printed));

    fmt::print("\n{} passed, {} failed, {} unsupported, {} not tried\n", counts_[Outcome::passed],
               counts_[Outcome::failed], counts_[Outcome::unsupported], counts_[Outcome::not_tried]);
    for (const std::string_view check : gaps_) fmt::print("--strict requires {} to pass\n", check);
    return counts_[Outcome::failed] == 0 && gaps_.empty();
  }

 private:
  const Options& options_;
  Secrets secrets_;
  std::map<Outcome, int> counts_;
  std::vector<std::string_view> gaps_;
};

int run_checks(const Options& options) {
  std::random_device random;
  const std::string name = fmt::format("sluice_kit_{:08x}", random());
  std::FILE* const output = std::tmpfile();
  if (!output) throw std::system_error(errno, std::generic_category(), "cannot make a temporary file");
  // The scratch table is dropped first.
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = 1; });

  Report report(options);
  std::optional<Worker> worker;
  bool has_table = false;
  for (const Check& check : checks) {
    const bool chosen = options.only.empty() || std::ranges::count(options.only, check.name) > 0;
    if (interrupted ? !(has_table && check.run == drop_table) : !(chosen || check.always)) continue;
    if (!worker) worker.emplace(options, name, output);
    const Verdict verdict = worker->run(check, has_table);
    report.add(check.name, verdict);
    if (check.run == make_table) has_table = verdict.outcome == Outcome::passed;
    if (verdict.outcome != Outcome::failed) continue;
    worker.reset();
    if (check.run == check_connect) {
      report.close(output);
      return 2;
    }
  }
  if (worker) report.add("shutdown", worker->stop());
  if (interrupted) report.add("the rest", {Outcome::not_tried, "the run was interrupted"});
  return report.close(output) && !interrupted ? 0 : 1;
}

}  // namespace
}  // namespace sluice::kit

int main(int count, char** arguments) {
  using namespace sluice::kit;
  try {
    if (const auto options = parse_options(count, arguments)) return run_checks(*options);
    std::fputs(usage().c_str(), stdout);
    return 0;
  } catch (const std::exception& fault) {
    std::fprintf(stderr, "sluice-driver-test: %s (see --help)\n", fault.what());
    return 2;
  }
}
