#pragma once

#include "sql/keyword.hpp"

// What a statement's first word says about it, in every dialect.
namespace sluice::sql {

inline constexpr KeywordSet query_words("select table values with");
inline constexpr KeywordSet explain_words("desc describe explain");
inline constexpr KeywordSet row_write_words("delete insert merge replace update");
inline constexpr KeywordSet other_write_words(
    "alter comment create drop grant import reassign refresh rename revoke security truncate");
inline constexpr KeywordSet command_words(
    "abort analyse analyze attach backup begin binlog cache call change check checkpoint checksum clone "
    "close "
    "cluster commit copy deallocate declare detach discard do end exec execute export fetch flush force get "
    "handler help "
    "install kill listen load lock move notify optimize prepare purge reindex release repair reset resignal "
    "restart rollback savepoint set shutdown signal start stop uninstall unlisten unlock use vacuum xa");

}  // namespace sluice::sql
