package io.starwright.peer;

import java.util.List;
import java.util.function.Consumer;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemReaderBuilder;
import org.springframework.batch.infrastructure.item.file.transform.DelimitedLineTokenizer;
import org.springframework.core.io.FileSystemResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * One day of the benchmark as a Spring Batch job, tuned as its users would: members are looked up
 * in memory, and rows are written in large batches. It runs in that day's folder, and takes the URL
 * of a PostgreSQL database that has the baseline's tables.
 */
public final class RetailJob {
  private static final int CHUNK = 10_000;

  private final JobRepository repository = new ResourcelessJobRepository();
  private final SingleConnectionDataSource database;

  private RetailJob(String url) {
    database =
        new SingleConnectionDataSource(
            url + (url.contains("?") ? "&" : "?") + "reWriteBatchedInserts=true", true);
  }

  public static void main(String[] arguments) throws Exception {
    System.exit(new RetailJob(arguments[0]).run() == BatchStatus.COMPLETED ? 0 : 1);
  }

  private BatchStatus run() throws Exception {
    JdbcTemplate sql = new JdbcTemplate(database);
    JobParameters none = new JobParameters();
    JobExecution execution =
        repository.createJobExecution(
            repository.createJobInstance("retail", none), none, new ExecutionContext());
    new JobBuilder("retail", repository)
        .start(step("products", new Products(sql)::write))
        .next(step("customers", new Customers(sql)::write))
        .next(step("sales", new Sales(sql)::write))
        .build()
        .execute(execution);
    return execution.getStatus();
  }

  private Step step(String table, Consumer<List<? extends String[]>> writer) {
    DelimitedLineTokenizer csv = new DelimitedLineTokenizer();
    return new StepBuilder(table, repository)
        .<String[], String[]>chunk(CHUNK)
        .transactionManager(new DataSourceTransactionManager(database))
        .reader(
            new FlatFileItemReaderBuilder<String[]>()
                .name(table)
                .resource(new FileSystemResource(table + ".csv"))
                .linesToSkip(1)
                .lineMapper((line, _) -> csv.tokenize(line).getValues())
                .build())
        .writer(chunk -> writer.accept(chunk.getItems()))
        .build();
  }
}
