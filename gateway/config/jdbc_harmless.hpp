#pragma once

#include <string_view>

// JDBC options that can be dropped: they tune a Java driver's caches, buffers, logs and Java types, or allow
// something that the native driver never does. `*` matches any run of characters.
namespace sluice::config {

// clang-format off
inline constexpr std::string_view harmless_for_postgres[] = {
    "adaptiveFetch*", "allowEncodingChanges", "assumeMinServerVersion", "autosave", "binaryTransfer*",
    "cancelSignalTimeout", "characterEncoding", "charSet", "cleanupSavepoints", "databaseMetadataCache*",
    "defaultRowFetchSize", "disableColumnSanitiser", "escapeSyntaxCallMode", "groupStartupParameters",
    "hostRecheckSeconds", "loadBalanceHosts", "logger*", "loginTimeout", "logLevel", "logServerErrorDetail",
    "logUnclosedConnections", "maxResultBuffer", "maxSendBufferSize", "preferQueryMode",
    "preparedStatementCache*", "prepareThreshold", "protocolVersion", "quoteReturningIdentifiers",
    "readOnlyMode", "receiveBufferSize", "reWriteBatchedInserts", "sendBufferSize", "socketTimeout",
    "sslResponseTimeout", "stringtype", "tcpKeepAlive", "tcpNoDelay", "unknownLength", "useUnicode"};

inline constexpr std::string_view harmless_for_mysql[] = {
    "allowLoadLocalInfile*", "allowLocalInfile", "allowMultiQueries", "allowNanAndInf",
    "allowUrlInLocalInfile", "alwaysSendSetIsolation", "autocommit", "autoDeserialize", "autoReconnect*",
    "blobSendChunkSize", "cacheCallableStmts", "cacheDefaultTimeZone", "cachePrepStmts",
    "cacheResultSetMetadata", "cacheServerConfiguration", "callableStmtCacheSize", "characterEncoding",
    "characterSetResults", "connectionAttributes", "connectionCollation", "continueBatchOnError",
    "createDatabaseIfNotExist", "databaseTerm", "defaultFetchSize", "disablePipeline",
    "dontTrackOpenResources", "dumpQueriesOnException", "elideSetAutoCommits", "emptyStringsConvertToZero",
    "emulate*", "enableEscapeProcessing", "enableQueryTimeouts", "explainSlowQueries", "failOverReadOnly",
    "gatherPerfMetrics", "generateSimpleParameterMetadata", "includeInnodbStatusInDeadlockExceptions",
    "initialTimeout", "interactiveClient", "jdbcCompliantTruncation", "logger", "logSlowQueries",
    "maintainTimeStats", "maxAllowedPacket", "maxIdleTime", "maxPoolSize", "maxQuerySizeToLog",
    "maxReconnects", "metadataCacheSize", "minPoolSize", "netTimeoutForStreamingResults",
    "noAccessToProcedureBodies", "noDatetimeStringSync", "nullCatalogMeansCurrent",
    "nullDatabaseMeansCurrent", "nullNamePatternMatchesAll", "permitMysqlScheme", "pinGlobalTx*", "pool",
    "poolName", "prepStmtCache*", "preserveInstants", "profileSQL", "rewriteBatchedStatements",
    "sendFractionalSeconds*", "slowQueryThreshold*", "socketTimeout", "tcpAbortiveClose", "tcpKeep*",
    "tcpNoDelay", "tcpRcvBuf", "tcpSndBuf", "tinyInt1isBit", "transformedBitIsBoolean", "treatMysqlDatetime*",
    "treatUtilDateAsTimestamp", "useAffectedRows", "useBatchMultiSend", "useBulkStmts*",
    "useColumnNamesInFindColumn", "useCursorFetch", "useInformationSchema", "useJDBCCompliantTimezoneShift",
    "useLegacyDatetimeCode", "useLocalSessionState", "useLocalTransactionState", "useMysqlMetadata",
    "useOldAliasMetadataBehavior", "usePipelineAuth", "useReadAheadInput", "useServerPrepStmts",
    "useTimezone", "useUnbufferedInput", "useUnicode", "yearIsDateType", "zeroDateTimeBehavior"};

inline constexpr std::string_view harmless_for_sqlite[] = {
    "busy_timeout", "cache", "cache_size", "date_class", "date_precision", "date_string_format",
    "enable_load_extension", "encoding", "foreign_keys", "immutable", "jdbc.*", "journal_mode",
    "journal_size_limit", "locking_mode", "mmap_size", "page_size", "recursive_triggers", "shared_cache",
    "synchronous", "temp_store", "transaction_mode"};
// clang-format on

}  // namespace sluice::config
