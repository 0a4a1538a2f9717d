#pragma once

#include <functional>
#include <span>

#include "mybatis/produced.hpp"
#include "mybatis/project.hpp"
#include "tools/call.hpp"

// What the five tools of the workspace share.
namespace sluice::tools {

/// The one that `dataSource` names, or the only one; else null.
const Database* chosen_database(const Call& call);

/// A tool's `start`. It answers with the text that `work` returns, and with the project's notes. The dialect
/// is that of `dialect`, of `dataSource`, of the workspace, or of all the sources, in this order.
std::function<void(Call&)> in_project(std::string (*work)(Call&, mybatis::Project&));

/// Puts each in the history, the first as the call's own entry.
void record_produced(Call& call, std::span<const mybatis::Produced> statements, mybatis::Notes& notes);

}  // namespace sluice::tools
