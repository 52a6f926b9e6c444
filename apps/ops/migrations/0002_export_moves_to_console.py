from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("ops", "0001_initial"), ("console", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Export")])
    ]
