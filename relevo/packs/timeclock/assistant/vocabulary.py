"""Words of questions about working time that are nobody's name, folded."""

_SPANISH = """
a acumula acumuladas ahora al alerta alertas algun alguna alguno ano antes aqui ausencia ausencias ayer baja bien
buenas buenos cada casa centro como con consulta contrato cual cuales cuanta cuantas cuantos curso da dame de del desde
desglose dia dias dime donde durante el ella en ensename entre entro es ese eso esta estan estas este esto estos fecha
favor fin fue fuera gracias ha hace hacen haciendo han hasta hay hecho hicieron hizo hola horario hoy la laboral
laborales las le lista lleva llevan llegado lo los mas me menos mes meses momento muestra muestrame necesito no
nocturnas o oficina para pasada pasado pero podrias por puede puedes que quiero registro registradas respecto saber
salio se semana semanal semanales semanas si sido sin sobre su sus tal tarde tardes tiempo tiene tienen todas todo
total totales trabajadas trabajando trabajaron turno turnos ultima ultimas ultimo ultimos un una va van venido ver vez
vigente y ya
"""
_ENGLISH = """
a about absence absences alert alerts all am an and any are at been by can check contract could current daily date day
days did do does doing done each entire ever far for from get give had has have hello hey hi how in is it last list
logged look many me month months more much no not now of off office on or our out past please put right see show since
so tell than thanks that the their there these this time to total until up us want was week weekly weeks were what
where which whole with within work workplace year yet you hasn haven didn isn
"""
ORDINARY_WORDS = frozenset((_SPANISH + _ENGLISH).split())
