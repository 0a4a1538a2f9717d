#include "base/error.hpp"
#include "mybatis/render.hpp"
#include "mybatis/samples.hpp"
#include "sql/fuzz_input.hpp"

using namespace sluice::mybatis;

/// The input is XML or, if it starts with `@`, annotated Java.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // Its root is no folder, so nothing but the input is read.
  static const Workspace workspace({});
  const sluice::sql::FuzzInput input(data, size);
  try {
    Project project(workspace, input.syntax);
    for (const Definition& statement : project.snippet(input.sql).statements()) {
      const Script script = compile(project, statement);
      const Inputs inputs(project, script);
      Samples samples(project, script, inputs);
      Budget budget(std::size_t{1} << 20);
      for (const Samples::Choice& choice : samples.combinations(6).choices) {
        const Rendering rendering = render(script, samples.parameters(choice), input.syntax, budget);
        sluice::sql::require(rendering.sql.find('\0') == std::string::npos);
      }
    }
  } catch (const sluice::Error&) {
    return 0;
  }
  return 0;
}
