"""Each cause of a finding: its article, and its sentence in English and in Spanish."""

CLOCKS_FORWARD = {
    "en": "There was a clock change: clocks went forward {}, so less time passed than they show.",
    "es": "Hubo cambio de hora: el reloj se adelantó {}, así que pasó menos tiempo del que marca.",
}
CLOCKS_BACK = {
    "en": "There was a clock change: clocks went back {}, so more time passed than they show.",
    "es": "Hubo cambio de hora: el reloj se atrasó {}, así que pasó más tiempo del que marca.",
}

SENTENCES = {
    "rest_ok": (
        "34.3",
        "The shortest rest between working days was {measured}; the minimum is {limit}.",
        "El descanso más corto entre jornadas fue de {measured}; el mínimo es de {limit}.",
    ),
    "rest_none": (
        "34.3",
        "No rest between working days fell short.",
        "Ningún descanso entre jornadas se quedó corto.",
    ),
    "rest_short": (
        "34.3",
        "The rest before the working day of {last} was {measured}; the minimum is {limit}.",
        "El descanso antes de la jornada del {last} fue de {measured}; el mínimo es de {limit}.",
    ),
    "rest_unknown": (
        "34.3",
        "The rest between {first} and {last} can't be measured: a clocking is missing.",
        "No se puede medir el descanso entre el {first} y el {last}: falta un fichaje.",
    ),
    "rest_unseen": (
        "34.3",
        "The record has only one working day, so there is no rest to measure.",
        "El registro solo tiene una jornada, así que no hay descanso que medir.",
    ),
    "break_ok": (
        "34.4",
        "No continuous day of over {limit} went without its break.",
        "Ninguna jornada continuada de más de {limit} se quedó sin su pausa.",
    ),
    "break_missing": (
        "34.4",
        "On {first}, {measured} were worked with no break; one is due past {limit}.",
        "El {first} se trabajaron {measured} sin pausa; es obligatoria al pasar de {limit}.",
    ),
    "break_short": (
        "34.4",
        "On {first} the continuous day needed a break of {limit}, and the longest was {measured}.",
        "El {first} la jornada continuada exigía una pausa de {limit} y la más larga fue de {measured}.",
    ),
    "break_due": (
        "34.4",
        "The shift of {first} has run for {measured} and is still owed its break.",
        "El turno del {first} lleva {measured} y aún tiene pendiente su pausa.",
    ),
    "break_unknown": (
        "34.4",
        "The break on {first} can't be checked: a clocking is missing.",
        "No se puede comprobar la pausa del {first}: falta un fichaje.",
    ),
    "day_ok": (
        "34.3",
        "The longest day had {measured}; the ordinary limit is {limit}.",
        "La jornada más larga fue de {measured}; el límite ordinario es de {limit}.",
    ),
    "day_long": (
        "34.3",
        "On {first}, {measured} were worked. Past {limit} it is lawful only as overtime or under an agreement.",
        "El {first} se trabajaron {measured}. Pasar de {limit} solo es legal como horas extra o por convenio.",
    ),
    "day_too_long": (
        "34.3",
        "On {first}, {measured} were worked. The limit is {limit}, and this worker may do no overtime.",
        "El {first} se trabajaron {measured}. El límite es de {limit} y esta persona no puede hacer horas extra.",
    ),
    "day_unknown": (
        "34.3",
        "The hours of {first} are unknown: a clocking is missing.",
        "No se conocen las horas del {first}: falta un fichaje.",
    ),
    "week_ok": (
        "34.1",
        "The longest week had {measured}, within {limit}.",
        "La semana más larga fue de {measured}, dentro de las {limit}.",
    ),
    "week_long": (
        "34.1",
        "The week of {first} had {measured}, over {limit}. The limit is a yearly average, so this is only a signal.",
        "La semana del {first} tuvo {measured}, más de {limit}. El límite es un promedio anual: es solo un aviso.",
    ),
    "week_unknown": (
        "34.1",
        "The week of {first} had at least {measured}. Its total is unknown: a clocking is missing.",
        "La semana del {first} tuvo al menos {measured}. No se conoce el total: falta un fichaje.",
    ),
    "year_long": (
        "34.1",
        "From {first} to {last} the average week had {measured} besides lawful overtime; the limit is {limit}.",
        "Del {first} al {last} la semana media tuvo {measured} sin las horas extra legales; el límite es de {limit}.",
    ),
    "weekly_rest_ok": (
        "37.1",
        "The weekly rest of {limit} was kept.",
        "Se respetó el descanso semanal de {limit}.",
    ),
    "weekly_rest_missing": (
        "37.1",
        "From {first} to {last} the longest rest was {measured}. The weekly {limit} accumulate only over 14 days.",
        "Del {first} al {last} el mayor descanso fue de {measured}. Las {limit} semanales solo se acumulan en 14 días.",
    ),
    "weekly_rest_short": (
        "37.1",
        "The work from {first} to {last} put off a weekly rest, so {limit} were due. The rest was {measured}.",
        "El trabajo del {first} al {last} aplazó un descanso semanal y se debían {limit}. Se descansaron {measured}.",
    ),
    "weekly_rest_due": (
        "37.1",
        "From {first} to {last} there was no weekly rest. {limit} in a row are due within 14 days of the start.",
        "Del {first} al {last} no hubo descanso semanal. Se deben {limit} seguidas en los 14 días desde el inicio.",
    ),
    "weekly_rest_overlaps": (
        "37.1",
        "The weekly rest for {first} to {last} was {measured}. Courts add the daily rest to it, which makes {limit}.",
        "El descanso semanal del {first} al {last} fue de {measured}. Los tribunales le suman el diario: {limit}.",
    ),
    "weekly_rest_unknown": (
        "37.1",
        "The weekly rest for {first} to {last} can't be measured: a clocking is missing.",
        "No se puede medir el descanso semanal del {first} al {last}: falta un fichaje.",
    ),
    "weekly_rest_unseen": (
        "37.1",
        "The record is too short to show the weekly rest for {first} to {last}.",
        "El registro es demasiado corto para ver el descanso semanal del {first} al {last}.",
    ),
    "cap_ok": (
        "35.2",
        "Up to {last}, {measured} of overtime count towards the year's cap of {limit}.",
        "Hasta el {last} computan {measured} extra para el tope anual de {limit}.",
    ),
    "cap_part_time": (
        "12.4.c",
        "The cap does not apply: part-time workers may do no overtime.",
        "El tope no se aplica: a tiempo parcial no se pueden hacer horas extra.",
    ),
    "cap_near": (
        "35.2",
        "Up to {last}, {measured} of overtime count, close to the year's cap of {limit}.",
        "Hasta el {last} computan {measured} extra, cerca del tope anual de {limit}.",
    ),
    "cap_over": (
        "35.2",
        "Up to {last}, {measured} of overtime count, over the year's cap of {limit}."
        " Only hours repaid in rest within four months stop counting.",
        "Hasta el {last} computan {measured} extra, más que el tope anual de {limit}."
        " Solo dejan de contar las compensadas con descanso en cuatro meses.",
    ),
    "cap_perhaps_over": (
        "35.2",
        "Up to {last} there are {measured} of extra time, over the year's cap of {limit},"
        " unless some was repaid in rest or was an emergency's.",
        "Hasta el {last} hay {measured} de exceso, más que el tope anual de {limit},"
        " salvo que parte se compensara con descanso o fuera por una urgencia.",
    ),
    "cap_no_contract": (
        "35.2",
        "Overtime can't be counted without the contract's hours.",
        "No se pueden contar las horas extra sin las horas del contrato.",
    ),
    "cap_unseen": (
        "35.2",
        "The record shows {measured} of overtime against a cap of {limit}, but it lacks part of the year.",
        "El registro muestra {measured} extra para un tope de {limit}, pero le falta parte del año.",
    ),
    "night_none": (
        "36.1",
        "There was no work between 22:00 and 06:00.",
        "No hubo trabajo entre las 22:00 y las 06:00.",
    ),
    "night_ok": (
        "36.1",
        "{measured} were worked between 22:00 and 06:00, and no limit on night work was passed.",
        "Se trabajaron {measured} entre las 22:00 y las 06:00, sin superar los límites del trabajo nocturno.",
    ),
    "night_over": (
        "36.1",
        "From {first} to {last} this night worker averaged {measured} a day over 15 days; the limit is {limit}.",
        "Del {first} al {last}, con trabajo nocturno, la media de 15 días fue de {measured}; el límite es de {limit}.",
    ),
    "night_long": (
        "36.1",
        "From {first} to {last} this night worker averaged {measured} per day worked."
        " That is within {limit} only if days off count in the average.",
        "Del {first} al {last}, con trabajo nocturno, la media por día trabajado fue de {measured}."
        " Solo queda dentro de las {limit} si los días libres cuentan en la media.",
    ),
    "night_overtime": (
        "36.1",
        "The week of {first} had {measured} of extra time, and a night worker may do no overtime.",
        "La semana del {first} tuvo {measured} de exceso, y con trabajo nocturno no se pueden hacer horas extra.",
    ),
    "night_unknown": (
        "36.1",
        "The night work of {first} can't be measured: a clocking is missing.",
        "No se puede medir el trabajo nocturno del {first}: falta un fichaje.",
    ),
    "night_unseen": (
        "36.1",
        "{measured} were worked at night, but the record is too short to tell whether this is a night worker.",
        "Se trabajaron {measured} de noche, pero el registro es demasiado corto para saber si es lo habitual.",
    ),
    "adult": ("6", "The worker is 18 or over.", "La persona tiene 18 años o más."),
    "age_unknown": (
        "6",
        "The rules for those under 18 can't be checked without a birth date.",
        "No se pueden comprobar las normas para menores de 18 años sin la fecha de nacimiento.",
    ),
    "minor_ok": (
        "6",
        "The limits for those under 18 were kept here. Training and other jobs also count, and are not in the record.",
        "Aquí se respetaron los límites para menores. La formación y otros empleos también cuentan y no constan.",
    ),
    "minor_under_16": (
        "6.1",
        "From {first} to {last} the worker was under 16, and may work only in a show with a written permit.",
        "Del {first} al {last} tenía menos de 16 años: solo puede actuar en espectáculos con permiso escrito.",
    ),
    "minor_day": (
        "34.3",
        "On {first}, {measured} were worked; under 18 the limit is {limit}.",
        "El {first} se trabajaron {measured}; para menores de 18 años el límite es de {limit}.",
    ),
    "minor_break_missing": (
        "34.4",
        "On {first}, {measured} were worked with no break; under 18, 30 min are due past {limit}.",
        "El {first} se trabajaron {measured} sin pausa; a un menor le corresponden 30 min al pasar de {limit}.",
    ),
    "minor_break_short": (
        "34.4",
        "On {first} the longest break was {measured}; under 18 it must last {limit}.",
        "El {first} la pausa más larga fue de {measured}; para menores de 18 años debe durar {limit}.",
    ),
    "minor_night": (
        "6.2",
        "On {first}, {measured} were worked between 22:00 and 06:00, which is forbidden under 18.",
        "El {first} se trabajaron {measured} entre las 22:00 y las 06:00, algo prohibido a menores de 18 años.",
    ),
    "minor_overtime": (
        "6.3",
        "The week of {first} had {measured} of extra time, and overtime is forbidden under 18.",
        "La semana del {first} tuvo {measured} de exceso, y las horas extra están prohibidas a menores de 18 años.",
    ),
    "minor_weekly_rest": (
        "37.1",
        "From {first} to {last} the longest rest was {measured}; under 18, {limit} in a row are due each week.",
        "Del {first} al {last} el mayor descanso fue de {measured}; a un menor le tocan {limit} seguidas por semana.",
    ),
    "minor_unknown": (
        "6",
        "The limits for those under 18 can't be checked on {first}: a clocking is missing.",
        "No se pueden comprobar los límites para menores el {first}: falta un fichaje.",
    ),
    "full_time": ("12", "No part-time contract applies.", "No se aplica ningún contrato a tiempo parcial."),
    "contract_unknown": (
        "12",
        "The part-time rules can't be checked without the contract.",
        "No se pueden comprobar las normas del tiempo parcial sin el contrato.",
    ),
    "part_time_kept": (
        "12.4.c",
        "From {first} to {last} no week went above the part-time contract.",
        "Del {first} al {last} ninguna semana superó el contrato a tiempo parcial.",
    ),
    "part_time_ok": (
        "12.5",
        "From {first} to {last} there were {measured} of complementary time, of {limit} allowed.",
        "Del {first} al {last} hubo {measured} complementarias, de {limit} permitidas.",
    ),
    "part_time_over": (
        "12.4.c",
        "From {first} to {last} there were {measured} above the part-time contract, which allows {limit}"
        " of complementary time and no overtime.",
        "Del {first} al {last} hubo {measured} por encima del contrato a tiempo parcial, que admite {limit}"
        " complementarias y ninguna hora extra.",
    ),
    "part_time_week": (
        "12.5",
        "The week of {first} had {measured} of complementary time, over a week's share of {limit}.",
        "La semana del {first} tuvo {measured} complementarias, más que las {limit} que tocan a una semana.",
    ),
    "part_time_no_pact": (
        "12.5",
        "From {first} to {last} there were {measured} above the part-time contract."
        " Whether a pact on complementary hours allows them is not known.",
        "Del {first} al {last} hubo {measured} por encima del contrato a tiempo parcial."
        " No consta si un pacto de horas complementarias las permite.",
    ),
    "part_time_unknown": (
        "12.4.c",
        "The hours from {first} to {last} can't be totalled: a clocking is missing."
        " Without a record, full time is presumed.",
        "No se pueden totalizar las horas del {first} al {last}: falta un fichaje."
        " Sin registro se presume jornada completa.",
    ),
    "record_ok": ("34.9", "No clocking is missing.", "No falta ningún fichaje."),
    "missing_out": (
        "34.9",
        "A clock-in on {first} has no clock-out, so its hours are unknown and not counted.",
        "Una entrada del {first} no tiene salida, así que sus horas no se conocen ni se cuentan.",
    ),
    "missing_in": (
        "34.9",
        "A shift on {first} has no clock-in, so its hours are unknown and not counted.",
        "Un turno del {first} no tiene entrada, así que sus horas no se conocen ni se cuentan.",
    ),
    "missing_pause_end": (
        "34.9",
        "A pause on {first} has no end, so the shift's hours are unknown and not counted.",
        "Una pausa del {first} no tiene fin, así que las horas del turno no se conocen ni se cuentan.",
    ),
    "missing_pause_start": (
        "34.9",
        "A pause on {first} has no start, so the shift's hours are unknown and not counted.",
        "Una pausa del {first} no tiene inicio, así que las horas del turno no se conocen ni se cuentan.",
    ),
    "no_clockings": (
        "34.9",
        "{limit} were planned for {first}, and there is no clocking or leave.",
        "El {first} había {limit} previstas y no hay fichajes ni ausencia registrada.",
    ),
}
