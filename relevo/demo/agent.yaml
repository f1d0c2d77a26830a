name: late_deliveries_report
title: Entregas con retraso del último mes
schedule: weekdays 08:00
steps:
  - call: late_deliveries
    arguments: {promised_from: today-30}
  - only_if: row_count > 0
  - notify: "Entregas con retraso en los últimos 30 días: {row_count}"
    message: |
      Prometidas desde el {today-30}. Retraso medio en días: {totals.average_days_late}.

      {rows}
