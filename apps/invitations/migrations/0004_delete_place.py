from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("invitations", "0003_merge_places_into_moments")]
    operations = [migrations.DeleteModel(name="Place")]
