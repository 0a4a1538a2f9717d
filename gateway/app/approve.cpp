#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <iostream>

#include "app/commands.hpp"
#include "app/installation.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "base/utc.hpp"
#include "base/visible.hpp"
#include "state/store.hpp"

namespace sluice::app {
namespace {

state::Approver approver_at_the_shell(const Target& target, const config::Settings& settings) {
  if (!target.user.empty()) return state::approver_for(target.caller_in(settings), settings);
  const passwd* account = getpwuid(geteuid());
  return {"operator:" + (account ? account->pw_name : std::to_string(geteuid())), settings.sources};
}

/// Every line of an agent's text has a bar before it, so that none can pass for the program's own.
void print_quoted(std::string_view title, std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  if (text.empty()) return;
  fmt::print("  {}:\n", title);
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find('\n');
    fmt::print("  | {}\n", visible(text.substr(0, end)));
  }
}

/// The SQL comes last, where it is still on the screen when the question is asked.
void print_approval(const state::Approval& approval, bool in_full) {
  const state::Preview& preview = approval.preview;
  fmt::print("{}  {} on {}, by {}\n", approval.id, visible(preview.tool), visible(approval.source),
             visible(approval.caller));
  fmt::print("  Held: {}\n  Rows: {}\n", visible(preview.reason),
             preview.rows ? std::to_string(*preview.rows) : "not known");
  fmt::print("  Asked at {}, expires at {}\n", utc_text(approval.requested), utc_text(approval.expires));
  if (in_full) {
    print_quoted("Preview", preview.text);
    print_quoted("Rollback plan", preview.rollback_plan);
  }
  if (approval.parameters != "[]") print_quoted("Parameters", approval.parameters);
  print_quoted("SQL", approval.sql);
  fmt::print("\n");
}

bool says_yes(std::string_view question) {
  std::fflush(stdout);
  fmt::print(stderr, "{} [y/N] ", question);
  std::string line;
  std::getline(std::cin, line);
  const std::string answer = to_lower(trim(line));
  return answer == "y" || answer == "yes";
}

}  // namespace

int approve(const Target& target, const std::string& id, bool reject) {
  const config::Settings settings = target.load();
  const state::Approver approver = approver_at_the_shell(target, settings);
  if (!settings.server.log_file.empty()) log::write_to(settings.server.log_file);
  state::Store store(settings, drivers_for(settings.server));
  if (id.empty()) {
    const std::vector<state::Approval> waiting = store.approvals().waiting(approver);
    for (const state::Approval& approval : waiting) print_approval(approval, /*in_full=*/false);
    if (waiting.empty()) fmt::print("No write waits for approval.\n");
    return 0;
  }

  const state::Approval approval = store.approvals().find(id, approver);
  print_approval(approval, /*in_full=*/true);
  const bool asks = isatty(STDIN_FILENO) != 0 && approval.status == state::Approval::Status::waiting;
  const auto lines = std::ranges::count(approval.sql, '\n') + 1;
  if (asks && !says_yes(fmt::format("{} the {} of SQL above?", reject ? "Reject" : "Approve",
                                    lines == 1 ? "line" : fmt::format("{} lines", lines)))) {
    fmt::print("Nothing was decided.\n");
    return 1;
  }
  store.approvals().decide(id, approver, reject ? state::Decision::reject : state::Decision::approve);
  fmt::print("{}\n", reject
                         ? "Rejected."
                         : "Approved. The write runs when its caller repeats the call with this approvalId.");
  return 0;
}

}  // namespace sluice::app
