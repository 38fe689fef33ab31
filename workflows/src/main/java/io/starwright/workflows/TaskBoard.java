package io.starwright.workflows;

import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Project;
import io.starwright.routes.mail.Letter;
import io.starwright.routes.mail.Notices;
import io.starwright.warehouse.overview.Backlog;
import io.starwright.warehouse.sql.LoadFailure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.flowable.common.engine.impl.identity.Authentication;
import org.flowable.engine.ProcessEngine;
import org.flowable.engine.TaskService;
import org.flowable.task.api.Task;

/**
 * The operators' tasks: one Flowable user task for each {@link Backlog} that needs a person. The
 * warehouse says what there is to do; the task holds who does it, what has been said, and the
 * timers.
 */
public final class TaskBoard {
  static final String ESCALATED = "escalated";
  private static final String PROCESS = "starwright_task";

  /** The moment up to which people have been mailed about work that has become due. */
  private static final String TOLD = "told";

  private static final int LONGEST_COMMENT = 3000;
  private static final int LONGEST_NAME = 200;

  private final Ownership ownership;
  private volatile List<OpenTask> open = List.of();

  TaskBoard(Ownership ownership) {
    this.ownership = ownership;
  }

  static void deployTo(WorkflowEngine workflows) {
    workflows.deploy(PROCESS, Flow.resource("task.bpmn20.xml"));
  }

  /** The tasks as of the last {@link #synchronize}. It never waits. */
  public List<OpenTask> open() {
    return open;
  }

  public Optional<OpenTask> find(String id) {
    return open.stream().filter(task -> task.id().equals(id)).findFirst();
  }

  /**
   * Opens a task for each piece of work that has none, and closes those whose work is gone.
   *
   * @param post takes a letter about keys whose grace period, or an operator's wait for them, has
   *     ended
   */
  public void synchronize(Project project, List<Backlog> backlog, Consumer<Letter> post) {
    List<Backlog> due = backlog.stream().filter(Backlog::needsPerson).toList();
    ownership.changeTasks(workflows -> {
      ProcessEngine engine = workflows.services();
      Map<String, Task> tasks = workflows.knows(PROCESS) ? tasks(engine) : new HashMap<>();
      List<OpenTask> now = new ArrayList<>();
      for (Backlog work : due) {
        Task task = tasks.remove(work.id());
        OpenTask known =
            task == null
                ? new OpenTask(work, null, false, List.of())
                : describe(engine, work, task);
        long matured = work.matured() == null ? 0 : work.matured().toEpochMilli();
        if (matured
            > (task == null ? 0 : (Long) requireNonNull(task.getProcessVariables().get(TOLD)))) {
          post.accept(Notices.aboutTask(project, work, Notices.Occasion.DUE, known.assignee()));
          if (task != null) {
            engine.getRuntimeService().setVariable(task.getProcessInstanceId(), TOLD, matured);
          }
        }
        if (task == null) {
          deployTo(workflows);
          engine
              .getRuntimeService()
              .startProcessInstanceByKey(
                  PROCESS,
                  work.id(),
                  Map.of(
                      "title",
                      work.title(),
                      TOLD,
                      matured,
                      "remindCycle",
                      "R/" + project.operations().remindEvery(),
                      "escalateAfter",
                      project.operations().escalateAfter().toString()));
        }
        now.add(known);
      }
      tasks.values().forEach(task -> engine.getTaskService().complete(task.getId()));
      open = List.copyOf(now);
    });
  }

  /**
   * Lists the tasks of a backlog that may be out of date, and so must neither open nor close any.
   */
  public void show(List<Backlog> backlog) {
    ownership.withEngine(workflows -> {
      Map<String, Task> tasks = tasks(workflows.services());
      open =
          backlog.stream()
              .filter(work -> tasks.containsKey(work.id()))
              .map(work ->
                  describe(workflows.services(), work, requireNonNull(tasks.get(work.id()))))
              .toList();
    });
  }

  /** The user tasks, by the id that people know them by. */
  private static Map<String, Task> tasks(ProcessEngine engine) {
    Map<String, String> ids = new HashMap<>();
    engine
        .getRuntimeService()
        .createProcessInstanceQuery()
        .processDefinitionKey(PROCESS)
        .list()
        .forEach(process -> ids.put(process.getId(), process.getBusinessKey()));
    Map<String, Task> tasks = new HashMap<>();
    engine
        .getTaskService()
        .createTaskQuery()
        .processDefinitionKey(PROCESS)
        .includeProcessVariables()
        .list()
        // Another node may have opened one between the two queries.
        .forEach(task ->
            Optional.ofNullable(ids.get(task.getProcessInstanceId()))
                .ifPresent(id -> tasks.put(id, task)));
    return tasks;
  }

  @SuppressWarnings("JavaUtilDate") // Flowable gives nothing else.
  private static OpenTask describe(ProcessEngine engine, Backlog work, Task task) {
    return new OpenTask(
        work,
        task.getAssignee(),
        task.getProcessVariables().containsKey(ESCALATED),
        engine.getTaskService().getTaskComments(task.getId()).stream()
            .map(comment ->
                new OpenTask.Remark(
                    comment.getUserId(), comment.getTime().toInstant(), comment.getFullMessage()))
            .sorted(Comparator.comparing(OpenTask.Remark::at))
            .toList());
  }

  /** Runs the timers that are due, and hands over the letters that they call for. */
  public void fireTimers(Project project, Consumer<Letter> post) {
    ownership.changeTasks(workflows -> {
      workflows
          .chaser()
          .tell((id, occasion) ->
              find(id)
                  .ifPresent(task ->
                      post.accept(
                          Notices.aboutTask(project, task.work(), occasion, task.assignee()))));
      org.flowable.engine.ManagementService jobs = workflows.services().getManagementService();
      jobs.createTimerJobQuery()
          .processDefinitionKey(PROCESS)
          .executable()
          .list()
          .forEach(timer -> jobs.moveTimerToExecutableJob(timer.getId()));
      // This also finds a timer that a kill has left between the two steps.
      jobs.createJobQuery()
          .processDefinitionKey(PROCESS)
          .list()
          .forEach(job -> jobs.executeJob(job.getId()));
    });
  }

  /**
   * Does what a word says to a task: {@code claim}, {@code release}, {@code assign} or {@code
   * comment}.
   *
   * @param argument the person to assign it to, or the comment
   * @throws LoadFailure if it cannot be done
   */
  public OpenTask act(String id, String word, String argument, String by) {
    ownership.changeTasks(workflows -> {
      ProcessEngine engine = workflows.services();
      Task task = tasks(engine).get(id);
      if (task == null || find(id).isEmpty()) {
        throw new LoadFailure("There is no open task " + id + ".");
      }
      act(engine.getTaskService(), task, word, argument.strip(), by);
      Task changed = requireNonNull(tasks(engine).get(id));
      open =
          open.stream()
              .map(other -> other.id().equals(id) ? describe(engine, other.work(), changed) : other)
              .toList();
    });
    return find(id).orElseThrow(() -> new LoadFailure("The task " + id + " has just been closed."));
  }

  private static void act(TaskService service, Task task, String word, String argument, String by) {
    switch (word) {
      case "claim" -> {
        if (task.getAssignee() != null && !task.getAssignee().equals(by)) {
          throw new LoadFailure(
              task.getAssignee() + " has this task. To take it over, assign it to yourself.");
        }
        service.claim(task.getId(), by);
      }
      case "release" -> service.unclaim(task.getId());
      case "assign" ->
          service.setAssignee(
              task.getId(),
              limited(argument, "Name the person who is to have the task", LONGEST_NAME));
      case "comment" -> {
        Authentication.setAuthenticatedUserId(by);
        try {
          service.addComment(
              task.getId(),
              task.getProcessInstanceId(),
              limited(argument, "Write the comment", LONGEST_COMMENT));
        } finally {
          Authentication.setAuthenticatedUserId(null);
        }
      }
      default ->
          throw new LoadFailure(
              "A task cannot be told to '" + word + "'. Write claim, release, assign or comment.");
    }
  }

  private static String limited(String text, String request, int longest) {
    if (text.isEmpty() || text.length() > longest) {
      throw new LoadFailure(request + ", in 1 to " + longest + " characters.");
    }
    return text;
  }
}
