@import io.starwright.config.model.ConsoleSettings
@param ConsoleSettings.Role chosen
<select name="role" aria-label="Role">
  @for(ConsoleSettings.Role role : ConsoleSettings.Role.values())<option selected="${role == chosen}">${role.word()}</option>@endfor
</select>
