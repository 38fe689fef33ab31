package io.starwright.workflows;

import java.io.Reader;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.defaults.DefaultSqlSession;
import org.apache.ibatis.session.defaults.DefaultSqlSessionFactory;
import org.flowable.engine.impl.cfg.StandaloneProcessEngineConfiguration;

/**
 * Flowable's configuration, which reads its mappings once in a process. That is most of an engine's
 * start, and they depend only on the kind of database.
 */
final class EngineConfiguration extends StandaloneProcessEngineConfiguration {
  private static final Map<String, Configuration> MAPPINGS = new ConcurrentHashMap<>();

  @Override
  public Configuration initMybatisConfiguration(
      Environment environment, Reader reader, Properties properties) {
    return MAPPINGS.computeIfAbsent(
        databaseType, _ -> super.initMybatisConfiguration(environment, reader, properties));
  }

  /** The mappings name the store of the engine that read them, so each session is given its own. */
  @Override
  public void initSqlSessionFactory() {
    super.initSqlSessionFactory();
    Configuration mappings = sqlSessionFactory.getConfiguration();
    sqlSessionFactory =
        new DefaultSqlSessionFactory(mappings) {
          @Override
          public SqlSession openSession() {
            return new DefaultSqlSession(
                mappings,
                mappings.newExecutor(transactionFactory.newTransaction(dataSource, null, false)),
                false);
          }
        };
  }
}
