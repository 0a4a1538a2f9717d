#include "mybatis/mapper_review.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "advice/checks.hpp"
#include "advice/engine.hpp"
#include "advice/rules.hpp"
#include "base/text.hpp"
#include "mybatis/contract.hpp"
#include "mybatis/entity.hpp"
#include "mybatis/names.hpp"
#include "mybatis/produced.hpp"
#include "mybatis/render.hpp"
#include "mybatis/samples.hpp"
#include "sql/script.hpp"
#include "sql/unreadable.hpp"

namespace sluice::mybatis {
namespace {

using advice::Severity;

constexpr std::size_t most_elements = 2000;
constexpr auto longest_review = std::chrono::seconds(20);
constexpr std::size_t most_combinations = 256, most_combinations_in_all = 20'000;
/// Without `simulate`, enough to reach the names in most branches.
constexpr std::size_t combinations_for_names = 48;

/// The rules that hold whatever the parameters are.
constexpr std::string_view name_rules = "unknown-column unknown-table ambiguous-column";
/// Those that would only judge the samples.
constexpr std::string_view value_rules = "type-mismatch value-too-long";

struct Spot {
  const Mapper* mapper;
  std::size_t line;
};

/// Where the template spells out `word`.
std::optional<Spot> spot_of(const Part& part, std::string_view word) {
  if (part.kind == Part::Kind::plain && !word.empty()) {
    const std::string_view text = part.text;
    for (std::size_t at = position_in(text, word); at != std::string_view::npos;
         at = position_in(text, word, at + word.size())) {
      const std::size_t end = at + word.size();
      if ((at > 0 && (is_name_part(text[at - 1]) || text[at - 1] == '{')) ||
          (end < text.size() && is_name_part(text[end])))
        continue;
      const auto lines = is_java(part.mapper->path) ? 0 : std::ranges::count(text.substr(0, at), '\n');
      return Spot{part.mapper, part.line + static_cast<std::size_t>(lines)};
    }
  }
  for (const Part& child : part.children) {
    if (const auto found = spot_of(child, word)) return found;
  }
  return std::nullopt;
}

/// Renders a statement's combinations of branches, and judges the SQL of each.
class Simulation {
 public:
  Simulation(Project& project, const Script& script, const Inputs& inputs, const ReviewRequest& request)
      : project_(project),
        script_(script),
        inputs_(inputs),
        request_(request),
        samples_(project, script, inputs) {}

  /// Returns what to say of its extent.
  std::string run(std::size_t most, Remarks& remarks) {
    const auto [choices, complete] = samples_.combinations(most);
    std::map<std::string, Judged> findings_by_sql;
    Budget budget(std::size_t{256} << 20);
    for (const Samples::Choice& choice : choices) {
      const std::optional<Rendering> rendering = rendered(choice, budget);
      if (!rendering) continue;
      for (const std::string& name : rendering->misplaced) {
        const Spot spot = spot_or_start("#{" + name);
        remarks.add(Severity::high, "quoted-parameter", *spot.mapper, spot.line,
                    "#{" + name + "} stands inside quotes or a comment, so the JDBC driver cannot set it.",
                    "Move it outside, as in CONCAT('%', #{" + name + "}, '%').");
      }
      const bool usual = &choice == choices.data();
      if (rendering->fails && !usual) continue;
      const auto [entry, fresh] = findings_by_sql.try_emplace(rendering->sql);
      if (fresh) entry->second = judge(rendering->sql, usual);
      for (const auto& [key, finding] : entry->second) witness(seen_.at(key), finding, choice);
    }
    for (const std::string& key : order_) report(seen_.at(key), remarks);
    return fmt::format("{}{} combination{}, {} distinct SQL", complete ? "" : "only the first ",
                       choices.size(), choices.size() == 1 ? "" : "s", findings_by_sql.size());
  }

 private:
  /// What is wrong with one SQL text, under the keys of `seen_`.
  using Judged = std::vector<std::pair<std::string, advice::Finding>>;

  struct Seen {
    Spot spot;
    /// As it reads for the example.
    advice::Finding finding{};
    /// The choice with the fewest differences that shows it, and the differences that all such have.
    std::optional<Samples::Choice> example{};
    std::size_t distance = 0;
    std::vector<std::string> causes{};
  };

  std::optional<Rendering> rendered(const Samples::Choice& choice, Budget& budget) const {
    try {
      return render(script_, samples_.parameters(choice), project_.syntax(), budget);
    } catch (const Error& fault) {
      // With other parameters MyBatis may throw too, and then no SQL is sent.
      if (fault.code() == ErrorCode::invalid_argument && choice == samples_.usual()) throw;
      return std::nullopt;
    }
  }

  Spot spot_or_start(std::string_view word) const {
    return spot_of(script_.body, word)
        .value_or(Spot{script_.statement.mapper, script_.statement.element->line});
  }

  /// A `${}` that gets no sample may be the WHERE, as a wrapper's `${ew.customSqlSegment}` is.
  void allow_for_pasted_where(advice::Finding& finding) const {
    const auto pasted = std::ranges::find_if(inputs_.splices, [](const Splice& splice) {
      return splice.input != nullptr && splice.input->stand_in == Value::string("") &&
             has_word(splice.input->name, "where segment condition conditions filter criteria clause sql");
    });
    if (pasted == inputs_.splices.end()) return;
    finding.severity = Severity::medium;
    finding.reason = fmt::format("If ${{{}}} is empty: {}", excerpt(pasted->part->text), finding.reason);
    finding.fix = "See that no caller leaves it empty.";
  }

  advice::Findings findings_on(const sql::Statement& statement, bool usual) const {
    const advice::Shapes shapes = request_.shapes(statement);
    advice::Findings found = advice::check(statement, shapes);
    for (std::size_t i = 0; i < shapes.tables.size(); ++i) {
      const sql::TableRef& table = statement.tables[i];
      if (shapes.tables[i].shape == nullptr && !advice::may_be_unlisted(statement.syntax, table))
        found.push_back({Severity::high, "unknown-table", table.span,
                         fmt::format("There is no table {}.", table.name), "Find its name with get_tables."});
    }
    if (request_.simulate) {
      for (advice::Finding& finding : advice::advise(statement, shapes)) found.push_back(std::move(finding));
    }
    for (advice::Finding& finding : found) {
      if (finding.rule == "no-where") allow_for_pasted_where(finding);
    }
    const bool stands_in = std::ranges::any_of(inputs_.splices, [](const Splice& splice) {
      return splice.input != nullptr && splice.input->stand_in == Value::string("1 = 1");
    });
    std::erase_if(found, [&](const advice::Finding& finding) {
      return is_among(finding.rule, value_rules) || (stands_in && finding.rule == "always-true-where") ||
             (!request_.simulate && !usual && !is_among(finding.rule, name_rules));
    });
    return found;
  }

  Judged judge(const std::string& sql, bool usual) {
    Judged judged;
    const auto keep = [&](advice::Finding finding, std::string_view subject) {
      const bool of_name = is_among(finding.rule, name_rules);
      // Literals differ between combinations, so only a name tells two findings of a rule apart.
      const std::string_view word = of_name ? without_quotes(simple_name(subject)) : leading_name(subject);
      std::string key = fmt::format("{} {}", finding.rule, word);
      if (!seen_.contains(key)) {
        // A name that the template does not spell out is a stand-in for `${}`.
        if (of_name && !spot_of(script_.body, word)) return;
        seen_.emplace(key, Seen{spot_or_start(spot_of(script_.body, subject) ? subject : word)});
        order_.push_back(key);
      }
      judged.emplace_back(std::move(key), std::move(finding));
    };
    if (sql.empty() || sql.starts_with('{')) return judged;
    try {
      const sql::Statement statement = sql::parse_strictly(sql, project_.syntax());
      for (advice::Finding& finding : findings_on(statement, usual)) {
        const std::string_view subject = statement.text(finding.span);
        keep(std::move(finding), subject);
      }
    } catch (const sql::Unreadable& fault) {
      const std::size_t start =
          utf8::prefix(sql, fault.place.begin - std::min(fault.place.begin, 40U)).size();
      if (!usual && !request_.simulate) return judged;
      keep(
          {Severity::medium,
           "syntax",
           {},
           fmt::format("The SQL cannot be read as {} near `{}`: {}.", project_.syntax().dialect->name,
                       excerpt(sql.substr(start)), fault.problem),
           usual ? "Correct it, unless a ${} or another dialect is the cause." : "Guard against such input."},
          "");
    }
    return judged;
  }

  void witness(Seen& seen, const advice::Finding& finding, const Samples::Choice& choice) const {
    const std::vector<std::string> differences = samples_.differences(choice);
    if (!seen.example) seen.causes = differences;
    std::erase_if(seen.causes,
                  [&](const std::string& cause) { return std::ranges::count(differences, cause) == 0; });
    if (seen.example && seen.distance <= differences.size()) return;
    seen.finding = finding;
    seen.example = choice;
    seen.distance = differences.size();
  }

  void report(Seen& seen, Remarks& remarks) const {
    std::string place = seen.spot.mapper->place(seen.spot.line, script_.statement.mapper);
    if (seen.example && seen.distance > 0 && !is_among(seen.finding.rule, name_rules)) {
      const bool tells_all = seen.causes.size() == seen.distance;
      place += ", when " + excerpt(join(tells_all || seen.causes.empty() ? samples_.differences(*seen.example)
                                                                         : seen.causes,
                                        " and "),
                                   300);
      place += ", as with paramsJson " + excerpt(samples_.parameters(*seen.example).json(), 400);
    }
    remarks.add(seen.finding, place);
  }

  Project& project_;
  const Script& script_;
  const Inputs& inputs_;
  const ReviewRequest& request_;
  Samples samples_;
  std::map<std::string, Seen> seen_;
  std::vector<std::string> order_;
};

/// Returns what to say of the simulation, if there was one.
std::string review_statement(Project& project, const Definition& statement, const ReviewRequest& request,
                             std::size_t most, Remarks& remarks) {
  check_statement_contract(project, statement, remarks);
  try {
    const Script script = compile(project, statement);
    const Inputs inputs(project, script);
    check_script(project, script, inputs, remarks);
    const std::string& database = (*statement.element)["databaseId"];
    if (!database.empty() && !project.database_ids().has(database))
      return "it is for the databaseId " + excerpt(database) + ", so its SQL is not checked";
    const std::string extent = Simulation(project, script, inputs, request).run(most, remarks);
    return request.simulate ? extent : "";
  } catch (const Error& fault) {
    if (fault.code() == ErrorCode::cancelled || fault.code() == ErrorCode::project_not_ready) throw;
    remarks.add(Severity::high, "cannot-render", *statement.mapper, statement.element->line, fault.what(),
                "Correct that; the rest of it is not checked.");
    return {};
  }
}

std::vector<const Mapper*> mappers_to_review(Project& project, const ReviewRequest& request) {
  if (request.path.empty() == request.snippet.empty())
    throw Error(ErrorCode::invalid_argument, "Give either filePath or xmlSnippet.");
  if (request.path.empty()) return {&project.snippet(request.snippet)};
  const std::string path = project.workspace().locate(request.path);
  const Mapper* mapper = project.mapper(path);
  std::vector<const Mapper*> all;
  if (mapper != nullptr && is_java(path)) all = project.mappers(mapper->name_space, path, Need::vital);
  const JavaClass* declared =
      mapper != nullptr && is_java(path) ? project.interface_of(*mapper, Need::vital) : nullptr;
  if (mapper == nullptr ||
      (is_java(path) && (declared == nullptr || declared->kind != JavaClass::Kind::interface))) {
    throw Error(ErrorCode::source_not_found, path + " is neither a MyBatis mapper nor a mapper's interface.");
  }
  if (all.empty() || !mapper->elements.empty()) all.insert(all.begin(), mapper);
  return all;
}

}  // namespace

MapperReview review_mapper(Project& project, const ReviewRequest& request, const std::stop_token& stop) {
  const std::vector<const Mapper*> mappers = mappers_to_review(project, request);
  std::size_t elements = 0, statements = 0;
  for (const Mapper* mapper : mappers) elements += mapper->elements.size();
  if (elements > most_elements)
    throw Error(ErrorCode::invalid_argument,
                "The mapper has more than 2,000 statements, fragments and result maps.");
  const std::size_t most = std::min(request.simulate ? most_combinations : combinations_for_names,
                                    most_combinations_in_all / std::max<std::size_t>(elements, 1));

  const auto deadline = std::chrono::steady_clock::now() + longest_review;
  MapperReview review{mappers.front()->path, {}, 0};
  for (const Mapper* mapper : mappers) {
    Remarks whole(mapper);
    check_mapper_contract(project, *mapper, whole);
    review.findings += whole.size();
    if (whole.size() > 0 || mappers.size() > 1 || is_java(request.path)) {
      review.text += "-- Mapper: " + sql::comment_text(mapper->path.empty() ? "(snippet)" : mapper->path) +
                     '\n' + whole.text();
    }
    for (const Definition& statement : mapper->statements()) {
      if (stop.stop_requested()) throw Error(ErrorCode::cancelled, "The call was cancelled.");
      if (std::chrono::steady_clock::now() > deadline) {
        project.notes.add(
            fmt::format("The check stopped after 20 s, at line {}. Paste the rest as xmlSnippet.",
                        statement.element->line));
        return review;
      }
      Remarks remarks(mapper);
      const std::string extent = review_statement(project, statement, request, most, remarks);
      ++statements;
      review.findings += remarks.size();
      review.text +=
          name_header(fmt::format("{} (line {}{}{})", statement.id().empty() ? "(snippet)" : statement.id(),
                                  statement.element->line, extent.empty() ? "" : "; ", extent));
      review.text += remarks.text();
    }
  }
  if (review.findings == 0) review.text += "No findings.\n";
  if (request.simulate)
    project.notes.add(fmt::format(
        "Up to {} combinations of branches were rendered for each of {} statements.", most, statements));
  return review;
}

}  // namespace sluice::mybatis
