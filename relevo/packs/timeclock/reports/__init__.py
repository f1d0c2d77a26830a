"""The monthly record and the report for the Inspección de Trabajo, as PDF and Excel."""
