@import io.starwright.config.model.ConsoleSettings
@import io.starwright.ops.access.Account
@import io.starwright.ops.console.Page
@import java.util.List
@param Page page
@param List<Account> accounts
@template.layout(page = page, title = "Users", section = "Users", content = @`
  <div class="title"><h1>Users</h1><p>A viewer looks. An operator also runs loads and decides. An admin also manages accounts.</p></div>
  <section class="card">
    <header><h2>Accounts and API tokens</h2></header>
    <ul class="rows">
      @for(Account account : accounts)
        <li>
          <div><b>${account.name()}</b><p>${account.state()}</p></div>
          @if(account.name().equals(page.identity().name()))
            <span class="quiet">you</span>
          @else
            <form class="inline" method="post" action="/users">
              @template.parts.hidden(page)
              <input type="hidden" name="name" value="${account.name()}">
              @template.parts.roles(account.role())
              <button name="action" value="role">Set role</button>
              @if(account.token() == null)<button name="action" value="reset">Reset password</button>@endif
              <button class="danger" name="action" value="remove">Remove</button>
            </form>
          @endif
        </li>
      @endfor
    </ul>
    <form class="bulk fields" id="add" method="post" action="/users">
      @template.parts.hidden(page)
      @template.parts.field(page = page, label = "Name", name = "name", required = true)
      <label class="field"><span>Role</span>@template.parts.roles(ConsoleSettings.Role.VIEWER)</label>
      <button class="primary" name="action" value="add">Invite a person</button>
      <button name="action" value="token">Make an API token</button>
    </form>
  </section>
`)
