find_package(pugixml REQUIRED)

sluice_library(mybatis
  SOURCES annotations.cpp contract.cpp contract_script.cpp crud.cpp entity.cpp index.cpp inputs.cpp java.cpp
          java_target.cpp java_tokens.cpp log_events.cpp log_values.cpp logs.cpp mapper.cpp
          mapper_review.cpp names.cpp ognl_evaluate.cpp ognl_methods.cpp ognl_parse.cpp
          parameter_literals.cpp project.cpp render.cpp render_command.cpp render_request.cpp reverse.cpp
          sample_values.cpp samples.cpp script.cpp signature.cpp sql_text.cpp surroundings.cpp value.cpp
          value_json.cpp workspace.cpp wrapper_conditions.cpp xml.cpp
  PUBLIC sluice::advice sluice::config
  PRIVATE Boost::headers pugixml::pugixml)
