#pragma once

#include <string>
#include <vector>

#include "advice/indexes.hpp"
#include "advice/paths.hpp"

// What indexes.hpp offers, for the rules, which have the statement analysed already.
namespace sluice::advice {

std::vector<IndexAdvice> index_advice(const Paths& paths, Index item);

/// For a new index on the item, from words such as its columns' names. It needs no quotes.
std::string index_name(const Analysis& analysis, Index item, std::string_view words);

/// As a statement of its own must spell it, without the item's name.
std::string spelled(const Analysis& analysis, const Reference& column);

}  // namespace sluice::advice
