#pragma once

namespace sluice::sqlite {

/// SQLite builds values inside this process, where one statement could ask for all the memory there is. This
/// makes such a statement fail instead. Call it once, before anything else of SQLite's.
void limit_memory();

}  // namespace sluice::sqlite
