# Calls that identify a pilot's role. Each matches a whole clause. See wording.py for the syntax.

flying_call:
  - takeoff|take off|continue|continuing|landing|go around flaps( \d+)?|set (takeoff |go around )?(thrust|power)|check thrust
  - man (flex|toga)( \w+)*|(loc|glideslope|alt) star|(ecam|ecamm|e cam) actions|(clear|confirm) ecam
  - (ok |and )?(request |give me (the )?)?(before (takeoff|take off)|after (takeoff|take off)|approach|descent|landing) checklist please
  - (pull|manage|push) (heading|speed|nav|altitude|alt)( \w+)*|(engage )?autopilot (1 |2 )?(on|off)|correcting
monitoring_call:
  - (takeoff )?(thrust|power) set|(60|70|80|100) knots|v1( rotate)?|rotate|positive (climb|rate)|airspeed alive
  - <speed_check>( flaps \w+)?|(100|hundred) above|plus 100|(approaching )?(minimums?|minima)|(1000|500)( feet)?( (un)?stab\w+)?
  - spoilers|reverse green|decel|speedbrakes? up|reversers normal|sink rate|(localizer|glideslope) alive
  - (\w+ ){1,3}(checklist|actions) completed?
